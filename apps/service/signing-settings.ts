import { AGENT_FORMS, DIRECTORY_PATH, type AgentForm, type Signing } from '../core/http/web-bot-auth.ts'
import { keyFileWarnings, signingKeyIn } from './key-file.ts'
import { invalid, textOf, type Environment } from './variables.ts'

const KEY = 'TREADLIGHT_SIGNING_KEY_FILE'
const STANDBY_KEY = 'TREADLIGHT_STANDBY_KEY_FILE'
const AGENT = 'TREADLIGHT_SIGNATURE_AGENT'
const AGENT_FORM = 'TREADLIGHT_SIGNATURE_AGENT_FORM'

/** The error does not repeat the value, which may be a key that was put in the wrong variable. */
function agentOf(env: Environment): string {
  const refuse = (what: string): never => {
    throw invalid(
      `${AGENT} ${what}. Set it to the origin where sites can fetch your public key, such as https://crawler.company.example.`,
    )
  }
  const text = textOf(env, AGENT) ?? refuse(`is needed with ${KEY}`)
  if (!/^https:\/\//i.test(text)) refuse('must start with https://')
  const url = URL.parse(text) ?? refuse('is not a URL')
  if (url.username || url.password) refuse('has a login, which every site would see')
  const path = url.pathname.replace(/\/+$/, '')
  if ((path !== '' && path !== DIRECTORY_PATH) || url.search || url.hash)
    refuse('has a path, a query or a fragment')
  return url.origin
}

function agentFormOf(env: Environment): AgentForm {
  const text = textOf(env, AGENT_FORM)?.toLowerCase() ?? 'dictionary'
  const form = AGENT_FORMS.find((known) => known === text)
  if (form) return form
  throw invalid(`${AGENT_FORM} must be one of ${AGENT_FORMS.join(', ')}.`)
}

export function readSigning(env: Environment): Signing | undefined {
  const agentForm = agentFormOf(env)
  const key = signingKeyIn(env, KEY)
  if (key === undefined) {
    const stray = [AGENT, STANDBY_KEY].find((name) => textOf(env, name))
    if (stray === undefined) return undefined
    throw invalid(`${stray} is set without ${KEY}. Set that too: "treadlight keygen" makes a key.`)
  }
  const standbyKey = signingKeyIn(env, STANDBY_KEY)
  if (standbyKey?.id === key.id)
    throw invalid(`${STANDBY_KEY} has the same key as ${KEY}. Give another key, or unset it.`)
  return { key, standbyKey, agent: agentOf(env), agentForm }
}

export function signingWarnings(env: Environment): string[] {
  return [KEY, STANDBY_KEY].flatMap((name) => keyFileWarnings(env, name))
}
