import { extractFromText, readPage, rereadPage, surveyPage } from './operations.ts'
import { readSitemap } from './sitemap.ts'
import { serveCalls } from './thread-pool.ts'

const operations = { readPage, rereadPage, extractFromText, surveyPage, readSitemap }

export type Operations = typeof operations

serveCalls(operations)
