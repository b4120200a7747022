import { Type, type TSchema } from 'typebox'
import { DEFAULT_LIMIT, type Listing, type Slice } from '../../core/store/queries/listing.ts'

/** The schemas that OpenAPI lists as components, by name. */
export const COMPONENTS: Record<string, TSchema> = {}

/** For the options of an object in a request: a key that it does not name is refused. */
export const CLOSED = { additionalProperties: false } as const

/** Makes `schema` a component. Its title is how the OpenAPI document recognises it inside others. */
export function named<Schema extends TSchema>(title: string, schema: Schema): Schema {
  COMPONENTS[title] = Object.assign(schema, { title })
  return schema
}

/** The same schema, with a description for one place where it is used. */
export function described<Schema extends TSchema>(
  schema: Schema,
  description: string,
): Type.TUnsafe<Type.Static<Schema>> {
  return Type.Unsafe<Type.Static<Schema>>({ ...schema, description })
}

export function nullable<Schema extends TSchema>(
  schema: Schema,
  description?: string,
): Type.TUnsafe<Type.Static<Schema> | null> {
  const { description: own, ...bare }: { description?: string } = schema
  return Type.Unsafe<Type.Static<Schema> | null>({
    description: description ?? own,
    anyOf: [bare, { type: 'null' }],
  })
}

export function oneOf<const Values extends readonly string[]>(
  values: Values,
  description: string,
): Type.TUnsafe<Values[number]> {
  return Type.Unsafe<Values[number]>({ type: 'string', enum: values, description })
}

/** An object with keys of the caller's choosing. */
export function mapOf<Schema extends TSchema>(
  values: Schema,
  options: Type.TObjectOptions,
): Type.TUnsafe<Record<string, Type.Static<Schema>>> {
  return Type.Unsafe<Record<string, Type.Static<Schema>>>({
    type: 'object',
    additionalProperties: values,
    ...options,
  })
}

export function text(description: string): Type.TString {
  return Type.String({ description })
}

export function count(description: string): Type.TInteger {
  return Type.Integer({ description })
}

export function amount(description: string): Type.TNumber {
  return Type.Number({ description })
}

export function flag(description: string): Type.TBoolean {
  return Type.Boolean({ description })
}

/** A Date in a handler, and ISO 8601 in the answer. */
export function time(description: string): Type.TUnsafe<Date> {
  return Type.Unsafe<Date>({ type: 'string', format: 'date-time', description })
}

export function optionalInteger(
  minimum: number,
  maximum: number,
  description: string,
): Type.TOptional<Type.TInteger> {
  return Type.Optional(Type.Integer({ minimum, maximum, description }))
}

export function optionalText(maxLength: number, description: string): Type.TOptional<Type.TString> {
  return Type.Optional(Type.String({ minLength: 1, maxLength, description }))
}

export function listOf<Item extends TSchema>(
  title: string,
  item: Item,
): Type.TUnsafe<Listing<Type.Static<Item>>> {
  const properties = {
    items: Type.Array(item, { description: 'This slice of the list.' }),
    nextCursor: nullable(text('Send it as `cursor` for the next slice. Null at the end.')),
  }
  return named(
    title,
    Type.Unsafe<Listing<Type.Static<Item>>>(Type.Object(properties, { description: 'One slice of a list.' })),
  )
}

/** The query of a list: its own filters, then `limit` and `cursor`. */
export function listQuery<Filters extends Type.TProperties>(
  filters: Filters,
): Type.TUnsafe<Type.Static<Type.TObject<Filters>> & Slice> {
  const slice = Type.Object({
    limit: optionalInteger(1, 1000, `The most items to give. Default: ${DEFAULT_LIMIT}.`),
    cursor: Type.Optional(text('The `nextCursor` of the previous slice.')),
  })
  return Type.Unsafe<Type.Static<Type.TObject<Filters>> & Slice>(
    Type.Object({ ...filters, ...slice.properties }, CLOSED),
  )
}

export function idOf(thing: string): Type.TObject<{ id: Type.TString }> {
  return Type.Object({ id: text(`The id of the ${thing}.`) })
}

export function noContent(description: string): Type.TNull {
  return Type.Null({ description })
}

/** An answer that is not JSON, in any of these media types. */
export function fileOf(description: string, ...mediaTypes: string[]): Type.TUnsafe {
  const content = Object.fromEntries(mediaTypes.map((type) => [type, { schema: { type: 'string' } }]))
  return Type.Unsafe<unknown>({ description, content })
}

export const Reason = named(
  'Reason',
  Type.Object(
    {
      code: text('For programs. The list of codes may grow.'),
      message: text('A plain sentence for people.'),
    },
    { description: 'The reason for a status or an outcome.' },
  ),
)

export const Problem = named(
  'Problem',
  Type.Object(
    {
      type: text('Always `about:blank`: the status says what kind of problem it is.'),
      title: text('The name of the status.'),
      status: count('The HTTP status.'),
      detail: text('What is wrong, naming the field, and how to fix it.'),
    },
    { description: 'An error, as RFC 9457 describes.' },
  ),
)
