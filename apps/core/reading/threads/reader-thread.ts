import { extractFromText, readResponse, rereadPage, surveyPage } from './operations.ts'
import { readPager, submitForm } from './navigation.ts'
import { lowerPriority } from './priority.ts'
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

lowerPriority()
serveCalls(operations)
