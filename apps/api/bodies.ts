import type { FastifyInstance, FastifyRequest } from 'fastify'
import { RequestError } from '../core/request-error.ts'
import { decodeText, isUnicode } from '../core/text.ts'
import { shortened } from '../core/words.ts'
import { isObject } from './explain.ts'
import { HttpProblem } from './problems.ts'

export const MEBIBYTE = 1024 * 1024

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i

/** JSON is UTF-8, but Windows PowerShell saves files as UTF-16 with a byte-order mark. */
function decode(bytes: Buffer): string {
  if (isUnicode(bytes)) return decodeText(bytes, 'utf-8')
  throw new RequestError('invalid', 'The body is not valid UTF-8. Save the JSON as UTF-8 and send it again.')
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    throw new RequestError('invalid', `The body is not valid JSON: ${cause}.`)
  }
}

function checkLabels({ headers }: FastifyRequest): void {
  const { 'content-type': type = 'missing', 'content-encoding': coding = 'identity' } = headers
  if (coding !== 'identity') {
    throw new HttpProblem(415, `Content-Encoding is ${shortened(coding)}. Send the JSON uncompressed.`)
  }
  if (JSON_TYPE.test(type)) return
  const isForm = type.startsWith('application/x-www-form-urlencoded')
  const advice = isForm ? " With curl, add -H 'Content-Type: application/json', or use --json for -d." : ''
  throw new HttpProblem(415, `Content-Type is ${shortened(type)}, but must be application/json.${advice}`)
}

function readBody(request: FastifyRequest, bytes: Buffer): unknown {
  // Many clients label even an empty POST as JSON or as a form.
  if (bytes.length === 0 || request.is404) return undefined
  checkLabels(request)
  const body = parseJson(decode(bytes))
  const stray = !request.routeOptions.schema?.body && isObject(body) ? Object.keys(body)[0] : undefined
  if (stray === undefined) return body
  throw new RequestError('invalid', `${shortened(stray)} is not a known field. This call takes no body.`)
}

export function acceptJsonBodies(app: FastifyInstance): void {
  app.removeAllContentTypeParsers()
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) =>
    readBody(request, bytes),
  )
}
