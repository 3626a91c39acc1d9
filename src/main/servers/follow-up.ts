// A request that takes more than one exchange: the server wants input first, or has made a task of it.
import { arrayAt, at, type JsonObject, objectAt } from '../../shared/json';
import { messageOf } from '../../shared/text';
import type { Clock } from '../wire/clock';
import { answerAll, type Answerer } from './answers';
import type { Ask, Outcome } from './exchanges';
import { awaitTask, taskOf } from './tasks';

const MAX_ROUNDS = 10;
const URL_ELICITATION_REQUIRED = -32042;

export interface Conversation {
  /** One exchange. */
  send(method: string, params: JsonObject | undefined, ask: Ask): Promise<Outcome>;
  answer: Answerer;
  clock: Clock;
  /** Aborts when the session ends. */
  ended: AbortSignal;
}

/** Sends a request, and whatever else it takes to get its final reply. */
export async function followUp(
  conversation: Conversation,
  method: string,
  params: JsonObject | undefined,
  given: Ask,
): Promise<Outcome> {
  const over = Promise.withResolvers<void>();
  const ask = { ...given, progressUntil: over.promise };
  const { send, answer, clock, ended } = conversation;
  const signal = (): AbortSignal => AbortSignal.any([ended, ...(ask.signal ? [ask.signal] : [])]);
  try {
    let outcome = await send(method, params, ask);
    for (let round = 1; at(outcome.reply?.value, 'result', 'resultType') === 'input_required'; round++) {
      if (round > MAX_ROUNDS) return { failure: `The server still wanted input after ${MAX_ROUNDS} rounds` };
      const result = at(outcome.reply?.value, 'result');
      const requests = objectAt(result, 'inputRequests');
      // With nothing to answer, the server only wants to be asked again.
      if (!requests) await clock.sleep(250);
      const inputResponses = requests && (await answerAll(answer, requests, signal()));
      const again = { ...params, inputResponses, requestState: at(result, 'requestState') };
      outcome = await send(method, again, { ...ask, cause: outcome.reply?.entry });
    }

    const { reply } = outcome;
    if (at(reply?.value, 'error', 'code') === URL_ELICITATION_REQUIRED) {
      // The call has failed. The user goes where the server asks, and then makes it again.
      const visits = arrayAt(reply?.value, 'error', 'data', 'elicitations');
      for (const visit of visits) answer('elicitation/create', visit, ended).catch(() => undefined);
    }
    return reply && method === 'tools/call' && taskOf(reply.value)
      ? await awaitTask(conversation, reply, ask, signal())
      : outcome;
  } catch (error) {
    return { failure: messageOf(error) };
  } finally {
    over.resolve();
  }
}
