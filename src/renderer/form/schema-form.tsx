import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { isObject, type JsonObject } from '../../shared/json';
import { breachesOf, type Variant, variantIndexOf, variantsOf } from '../../shared/schema';
import { clip } from '../../shared/text';
import { ObjectFields } from './fields';
import { labelOf, valueFor } from './variants';
import './form.css';

interface SchemaFormProps {
  /** What the whole value is called. */
  label: string;
  schema: unknown;
  value: JsonObject;
  onChange(value: JsonObject): void;
}

/** A form for an object. It holds no value of its own, and changes only what the user touches. */
export function SchemaForm({ label, schema, value, onChange }: SchemaFormProps): ReactNode {
  const variants = useMemo(() => {
    const objects = variantsOf(schema, schema).filter(({ type }) => type === 'object');
    return objects.length > 0 ? objects : [{ type: 'object', schema: {} } satisfies Variant];
  }, [schema]);
  const [picked, setPicked] = useState<number>();
  const index = picked ?? Math.max(0, variantIndexOf(variants, value, schema));
  const variant = variants[index] ?? (variants[0] as Variant);

  const pick = (next: number): void => {
    setPicked(next);
    onChange(valueFor(variants[next] as Variant, value, schema) as JsonObject);
  };
  return (
    <div className="form" role="group" aria-label={`${label}, as a form`}>
      {variants.length > 1 && (
        <select aria-label={`Kind of ${label}`} value={index} onChange={(event) => pick(Number(event.target.value))}>
          {variants.map((each, position) => (
            <option key={position} value={position}>
              {labelOf(each, variants, schema)}
            </option>
          ))}
        </select>
      )}
      <ObjectFields key={index} schema={variant.schema} root={schema} path="" value={value} onChange={onChange} />
    </div>
  );
}

/** Says how a value breaks its schema, without standing in the way of sending it. */
export function Breaches({ schema, text, name }: { schema: unknown; text: string; name: string }): ReactNode {
  const settled = useDeferredValue(text);
  const breaches = useMemo(() => {
    try {
      return isObject(schema) ? breachesOf(schema, JSON.parse(settled), name) : [];
    } catch {
      // Text that is not JSON, and a schema that is none, are each reported where they stand.
      return [];
    }
  }, [schema, settled, name]);
  if (breaches.length === 0) return null;
  return (
    <div className="breaches" role="status">
      {breaches.slice(0, 4).map((breach, index) => (
        <p key={index}>
          {clip(
            breach.replace(/Instance does not have required property (".*")\./, '$1 is required, and not set.'),
            300,
          )}
        </p>
      ))}
      <p className="quiet">It can be sent as it is.</p>
    </div>
  );
}
