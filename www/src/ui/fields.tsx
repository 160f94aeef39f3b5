import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../format.js";

interface Field<T> {
  label: string;
  value: T;
  onChange(value: T): void;
}

/** An option is a value with a label, or a bare value that serves as its own label. */
type Options<T> = readonly (T | readonly [value: T, label: string])[];
const pairs = <T extends string>(options: Options<T>) =>
  options.map((option) => (typeof option === "string" ? ([option, option] as const) : option));

export function Select<T extends string>({
  label,
  value,
  onChange,
  options,
  bare,
  note,
}: Field<T> & { options: Options<T>; bare?: boolean; note?: string | false }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? "unseen" : undefined}>
        {label}
      </label>
      <select
        id={id}
        aria-describedby={note ? `${id}-note` : undefined}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value as T)}
      >
        {pairs(options).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      {note && (
        <p id={`${id}-note`} class="note">
          {note}
        </p>
      )}
    </div>
  );
}

export function Choice<T extends string>({
  label,
  value,
  onChange,
  options,
}: Field<T> & { options: Options<T> }) {
  const name = useId();
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class="choice">
        {pairs(options).map(([option, text]) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

type NumberProps = Field<number | undefined> & {
  placeholder?: string;
  min?: number;
  max?: number;
  fractional?: boolean;
};

/** Writes a value that came from elsewhere into a field, but leaves alone what the user typed to give that value. */
function useText<E extends HTMLInputElement | HTMLTextAreaElement>(
  text: string,
  normalise: (typed: string) => string,
) {
  const field = useRef<E>(null);
  useLayoutEffect(() => {
    if (field.current && normalise(field.current.value) !== text) field.current.value = text;
  }, [text]);
  return field;
}

export function NumberField({
  label,
  value,
  onChange,
  placeholder = "auto",
  min = 1,
  max,
  fractional,
}: NumberProps) {
  const id = useId();
  const field = useText<HTMLInputElement>(String(value ?? ""), (typed) => typed && String(Number(typed)));
  const isValid =
    value === undefined ||
    (value >= min && value <= (max ?? value) && (fractional || Number.isInteger(value)));
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        type="number"
        ref={field}
        {...{ id, placeholder, min, max }}
        step={fractional ? "any" : 1}
        aria-invalid={!isValid}
        aria-describedby={isValid ? undefined : `${id}-fault`}
        onInput={({ currentTarget }) =>
          onChange(currentTarget.value === "" ? undefined : currentTarget.valueAsNumber)
        }
      />
      {!isValid && (
        <p id={`${id}-fault`} class="note fault">
          Must be {fractional ? "a" : "a whole"} number from {min}
          {max !== undefined && ` to ${count(max)}`}.
        </p>
      )}
    </div>
  );
}

const wordsIn = (text: string): string[] => [
  ...new Set(
    text
      .split(/[,;\n，、]/)
      .map((word) => word.trim())
      .filter(Boolean),
  ),
];

export function WordsField({
  label,
  value,
  onChange,
  bare,
  ...rest
}: Field<string[]> & { placeholder: string; required?: boolean; bare?: boolean }) {
  const id = useId();
  const field = useText<HTMLTextAreaElement>(value.join(", "), (typed) => wordsIn(typed).join(", "));
  return (
    <div class="field">
      <label for={id} class={bare ? "unseen" : undefined}>
        {label}
      </label>
      <textarea
        id={id}
        ref={field}
        rows={2}
        {...rest}
        onInput={({ currentTarget }) => onChange(wordsIn(currentTarget.value))}
      />
    </div>
  );
}

/** A name that is edited in place. It wraps, so that a long one can be read, and changes on Enter or on leaving it. */
export function NameField({ label, value, onChange }: Field<string>) {
  const field = useText<HTMLTextAreaElement>(value, (typed) => typed);
  return (
    <textarea
      class="name-field"
      ref={field}
      rows={1}
      aria-label={label}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        event.currentTarget.blur();
      }}
      onChange={({ currentTarget }) => {
        const name = currentTarget.value.replace(/\s+/g, " ").trim();
        currentTarget.value = value;
        onChange(name);
      }}
    />
  );
}

export function Check({ label, value, onChange }: Field<boolean>) {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
