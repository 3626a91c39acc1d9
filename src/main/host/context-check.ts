import { McpUiHostContextSchema } from '@modelcontextprotocol/ext-apps/app-bridge';
import { STYLE_VARIABLES } from '../../shared/host/styles';
import { at, objectAt, stringAt } from '../../shared/json';
import { schemaProblems } from '../../shared/schema-problems';

/** What is wrong with a host context. A View built on the SDK rejects the whole of one that breaks the schema. */
export function contextProblems(context: unknown): string[] {
  const unknownVariables = Object.keys(objectAt(context, 'styles', 'variables') ?? {})
    .filter((name) => !Object.hasOwn(STYLE_VARIABLES, name))
    .map((name) => `styles.variables.${name}: not one of the spec's style variables`);
  const schema = schemaProblems(McpUiHostContextSchema, context).filter(
    (problem) => unknownVariables.length === 0 || !problem.startsWith('styles.variables'),
  );
  const dimensions = ['width', 'maxWidth', 'height', 'maxHeight']
    .filter((name) => {
      const pixels = at(context, 'containerDimensions', name);
      return pixels !== undefined && !(typeof pixels === 'number' && pixels >= 0);
    })
    .map((name) => `containerDimensions.${name}: expected a number of pixels`);

  const [locale, timeZone] = [stringAt(context, 'locale'), stringAt(context, 'timeZone')];
  return [
    ...unknownVariables,
    ...schema,
    ...dimensions,
    ...(isAccepted(locale, undefined) ? [] : [`locale: "${locale}" is not a BCP 47 tag, such as en-GB`]),
    ...(isAccepted(undefined, timeZone) ? [] : [`timeZone: "${timeZone}" is not an IANA zone, such as Europe/Paris`]),
  ];
}

function isAccepted(locale: string | undefined, timeZone: string | undefined): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat(locale, { timeZone }));
  } catch {
    return false;
  }
}
