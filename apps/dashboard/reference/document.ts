/** As much of OpenAPI 3.1 as the reference shows. */
export interface Schema {
  $ref?: string
  type?: string
  format?: string
  description?: string
  enum?: string[]
  anyOf?: Schema[]
  items?: Schema
  properties?: Record<string, Schema>
  additionalProperties?: Schema | boolean
  required?: string[]
  minimum?: number
  maximum?: number
}

export interface Payload {
  description?: string
  content?: Record<string, { schema?: Schema }>
}

export interface Operation {
  operationId: string
  method: string
  path: string
  summary: string
  description?: string
  tags: string[]
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[]
  requestBody?: Payload
  responses: Record<string, Payload>
  'x-access': string
}

export interface ApiDocument {
  info: { version: string; description: string }
  tags: { name: string; description: string }[]
  paths: Record<string, Record<string, Omit<Operation, 'method' | 'path'>>>
  components: { schemas: Record<string, Schema> }
}

export interface Member {
  name: string
  schema: Schema
  description?: string
  remark?: string
}

export function operationsOf({ paths }: ApiDocument): Operation[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
    })),
  )
}

/** An object's fields. Those of an unnamed object inside it follow, with dotted names. */
export function membersOf(schema: Schema, prefix = ''): Member[] {
  const own = Object.entries(schema.properties ?? {}).flatMap(([key, field]) => {
    const remark = schema.required?.includes(key) ? undefined : 'optional'
    return [
      { name: prefix + key, schema: field, description: field.description, remark },
      ...membersOf(field, `${prefix}${key}.`),
    ]
  })
  const inner = schema.items ? membersOf(schema.items, `${prefix.slice(0, -1)}[].`) : []
  return [...own, ...inner, ...(schema.anyOf ?? []).flatMap((option) => membersOf(option, prefix))]
}
