import type { Purpose } from '../jobs/spec.ts'

/** One `Content-Signal` or `Content-Usage`: a line of robots.txt, or a header. */
export interface Statement {
  /** Where it stands, as the start of a sentence. */
  source: string
  /** The length of the path that it is for. */
  pathLength: number
  /** Such as `search=yes, ai-train=no`. */
  list: string
}

// The names of each category in Content Signals and in every version of draft-ietf-aipref-vocab, since sites
// still serve the early ones. Either vocabulary is understood in either field.
const ANY_PROCESSING = ['all', 'bots', 'tdm']
const TRAINING = ['ai-train', 'train-ai', 'ai']
const GENERATIVE_TRAINING = ['train-genai', 'genai']
const AI_INPUT = ['ai-input', 'ai-use', 'inference']
const AI_OUTPUT = ['ai-output']
const SEARCH = ['search']

/** A category and then those that contain it. The first that a list mentions decides. */
type Use = string[][]

/** A job does not say what kind of model it trains, so a site must leave both kinds open. */
const USES: Record<Purpose, Use[]> = {
  analysis: [[ANY_PROCESSING]],
  search: [[SEARCH, AI_OUTPUT, ANY_PROCESSING]],
  'ai-input': [[[...AI_INPUT, ...AI_OUTPUT], ANY_PROCESSING]],
  'ai-train': [
    [GENERATIVE_TRAINING, TRAINING, ANY_PROCESSING],
    [TRAINING, ANY_PROCESSING],
  ],
}

const PREFERENCE = /(?<![\w-])([a-z][a-z-]{0,20}) ?= ?"?(yes|no|y|n)(?![\w-])/g
const USE_LEVEL = /(?<![\w-])use ?= ?"?(immediate|reference|full)(?![\w-])/g

interface Preference {
  refuses: boolean
  /** Such as `ai-train=no`. */
  text: string
}

type Decision = Preference & Statement

function preferencesOn(use: Use, list: string): Preference[] {
  const stated = [...list.matchAll(PREFERENCE)]
  const deciding = use.find((names) => stated.some(([, name = '']) => names.includes(name)))
  return stated
    .filter(([, name = '']) => deciding?.includes(name))
    .map(([, name, value = '']) => ({ refuses: value.startsWith('n'), text: `${name}=${value}` }))
}

function useLevelsIn(list: string, tooLow: string[]): Preference[] {
  return Array.from(list.matchAll(USE_LEVEL), ([, level = '']) => ({
    refuses: tooLow.includes(level),
    text: `use=${level}`,
  }))
}

/** Of the statements in which `read` finds something, those with the longest path decide. Among them, no wins. */
function decide(statements: Statement[], read: (list: string) => Preference[]): Decision | null {
  let decision: Decision | null = null
  for (const statement of statements) {
    const longest: number = decision?.pathLength ?? -1
    if (statement.pathLength < longest || (statement.pathLength === longest && decision?.refuses)) continue
    const preferences = read(statement.list.toLowerCase())
    const preference = preferences.find(({ refuses }) => refuses) ?? preferences[0]
    if (preference) decision = { ...statement, ...preference }
  }
  return decision
}

/** A sentence naming the statement that refuses the purpose, or null. The statements are those of one field. */
export function refusalIn(statements: Statement[], purpose: Purpose): string | null {
  if (statements.length === 0) return null
  const byCategory = USES[purpose].map((use) => decide(statements, (list) => preferencesOn(use, list)))
  // Every crawl keeps something, which `immediate` forbids. Training goes beyond the index and the excerpts
  // that `reference` allows, unless the site says yes to it.
  const needsFullUse = purpose === 'ai-train' && byCategory.includes(null)
  const tooLow = needsFullUse ? ['immediate', 'reference'] : ['immediate']
  const byLevel = decide(statements, (list) => useLevelsIn(list, tooLow))
  const refusal = [...byCategory, byLevel].find((decision) => decision?.refuses)
  return refusal ? `${refusal.source} says ${refusal.text}, which refuses the purpose "${purpose}".` : null
}
