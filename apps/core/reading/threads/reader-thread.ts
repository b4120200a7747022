import { getPriority, setPriority } from 'node:os'
import { extractFromText, readResponse, rereadPage, surveyPage } from './operations.ts'
import { readPager, submitForm } from './navigation.ts'
import { repairRule, suggestFromExamples } from './suggestions.ts'
import { COMPARISONS } from '../../records/operations.ts'
import { readSitemap } from '../sitemap/sitemap.ts'
import { serveCalls } from './thread-pool.ts'

const operations = {
  readResponse,
  rereadPage,
  extractFromText,
  suggestFromExamples,
  repairRule,
  surveyPage,
  submitForm,
  readPager,
  readSitemap,
  ...COMPARISONS,
}

export type Operations = typeof operations

// Reading can wait, while sockets, leases and the API should not. Only Linux gives a thread a priority of its own.
if (process.platform === 'linux') {
  try {
    setPriority(Math.min(getPriority() + 7, 19))
  } catch {
    // A sandbox may forbid it, which only makes the other threads less responsive.
  }
}

serveCalls(operations)
