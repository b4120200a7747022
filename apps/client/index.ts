export { createClient } from './client.ts'
export { TreadlightError } from './error.ts'
export { ROUTES } from './openapi.ts'
export { hasEnded, pagesLeft } from './wait.ts'

export type { Client, Item, ListId, PageFilter, RecordRow } from './client.ts'
export type * from './openapi.ts'
export type { ClientOptions, Input, OperationId, Output } from './transport.ts'
export type { WaitOptions } from './wait.ts'
