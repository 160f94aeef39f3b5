// Has the compiler check the options that name columns against the type of the table.
//
// Sets of names are held as the keys of object types. Inside a caller's generic function a conditional type
// stays unresolved and accepts nothing, but `keyof` of one accepts the keys of its constraint.

import type { ArrowTable, ColumnType, ColumnValues, Frame, Table } from "../../core/types.js";
import type { HeldOutTable } from "./validation.js";

type AnyName = Record<string, true>;
type NoName = Record<never, true>;

type KeysOfEach<Sets> = Sets extends unknown ? keyof Sets : never;
type NamesIn<Sets> = KeysOfEach<Sets> | keyof Sets;

/** An object's keys, as text. A list, or a type without keys, says nothing of the columns. */
type KeysOf<Shape> = Shape extends unknown
  ? [keyof Shape] extends [never]
    ? AnyName
    : number extends keyof Shape
      ? AnyName
      : Record<`${Exclude<keyof Shape, symbol>}`, true>
  : never;

/** A matrix that was declared apart from the call has any string as its `format`. */
type Matrix = { format: string; shape: unknown };

type ColumnsOf<T> = T extends readonly (infer Row)[]
  ? KeysOf<Row>
  : T extends Frame | Matrix | ArrowTable
    ? AnyName
    : KeysOf<T>;

/** Only a literal can be checked: a `string` or a pattern such as `x${number}` may be any name. */
type Unchecked<Value> = Value extends string
  ? NoName extends Record<Value, true>
    ? AnyName
    : NoName
  : Value extends readonly (infer Item)[]
    ? Unchecked<Item>
    : NoName;

type UncheckedIn<Given, Option extends string> = Given extends { readonly [Key in Option]?: infer Value }
  ? Record<NamesIn<Unchecked<Value>>, true>
  : AnyName;

/** What one option may name. An alias of a plain union, such as `NamesIn`, would hide the names in messages. */
type NameFor<T, Given, Option extends string> = Option extends unknown
  ? KeysOfEach<ColumnsOf<T>> | keyof ColumnsOf<T> | keyof UncheckedIn<Given, Option>
  : never;

interface NamingOptions<T, Given> {
  target: NameFor<T, Given, "target"> | ColumnValues;
  weight: NameFor<T, Given, "weight"> | ColumnValues;
  group: NameFor<T, Given, "group"> | ColumnValues;
  time: NameFor<T, Given, "time">;
  features: readonly NameFor<T, Given, "features">[];
  exclude: readonly NameFor<T, Given, "exclude">[];
  types: { [Name in NamesIn<ColumnsOf<T>>]?: ColumnType };
  monotone: { [Name in NamesIn<ColumnsOf<T>>]?: 1 | -1 };
}

/** Mapping over the keys of `Options` keeps their comments in editors. */
type Checked<T, Given, Options> = {
  [Key in keyof Options]: Key extends keyof NamingOptions<T, Given>
    ? NamingOptions<T, Given>[Key]
    : Key extends "validation"
      ? Options[Key] | (Omit<HeldOutTable, "table"> & { table: Table | NoInfer<T> })
      : Options[Key];
};

/**
 * `Options`, with the names in them checked against the table `T`. `Given` is inferred as the options that
 * the caller wrote, through a branch that is never taken, so that an unknown option is still an error.
 */
export type OptionsFor<T, Given, Options> =
  Checked<T, Given, Options> | (Given extends symbol ? Given : never);
