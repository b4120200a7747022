export const EXPORT_FORMATS = ['jsonl', 'csv', 'warc'] as const

export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export const EXPORT_FILES: Record<ExportFormat, { mediaType: string; extension: string }> = {
  jsonl: { mediaType: 'application/x-ndjson; charset=utf-8', extension: 'jsonl' },
  csv: { mediaType: 'text/csv; charset=utf-8', extension: 'csv' },
  warc: { mediaType: 'application/gzip', extension: 'warc.gz' },
}
