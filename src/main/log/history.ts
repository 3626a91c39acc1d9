// Reads past states out of a stored log.
import { PREVIEW_BYTES } from '../../shared/limits';
import { ADDING_METHODS, REPLACING_METHODS, type ViewState, viewStateOf } from '../../shared/log/view-state';
import type { RunDatabase } from './database';

const TOOK_EFFECT = `view = ?1 AND seq <= ?2 AND coalesce(mark, '') NOT IN ('held', 'dropped', 'replaced', 'answered')
  AND iif(method = 'ui/initialize', kind = 'result', kind = 'notification' OR (kind = 'request' AND status = 'ok'))`;

export function viewStateAt(database: RunDatabase, view: string, seq: number): ViewState {
  const among = (parameter: string): string =>
    `${TOOK_EFFECT} AND method IN (SELECT value FROM json_each(${parameter}))`;
  const condition = `seq IN (
    SELECT max(seq) FROM entries WHERE ${among('?3')} GROUP BY method
    UNION SELECT seq FROM entries WHERE ${among('?4')}
  ) ORDER BY seq`;
  const parameters = [view, seq, JSON.stringify(REPLACING_METHODS), JSON.stringify(ADDING_METHODS)];
  return viewStateOf(view, [...database.read(condition, parameters, PREVIEW_BYTES)]);
}
