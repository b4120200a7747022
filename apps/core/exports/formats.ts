export const EXPORT_FORMATS = ['jsonl', 'csv', 'warc'] as const

export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export const EXPORT_FILES: Record<ExportFormat, { mediaType: string; extension: string }> = {
  jsonl: { mediaType: 'application/x-ndjson; charset=utf-8', extension: 'jsonl' },
  csv: { mediaType: 'text/csv; charset=utf-8', extension: 'csv' },
  warc: { mediaType: 'application/gzip', extension: 'warc.gz' },
}

export const TABLE_FORMATS = ['csv', 'jsonl', 'xlsx', 'parquet'] as const

export type TableFormat = (typeof TABLE_FORMATS)[number]

export const TABLE_FILES: Record<TableFormat, { mediaType: string; extension: string }> = {
  csv: EXPORT_FILES.csv,
  jsonl: EXPORT_FILES.jsonl,
  xlsx: { mediaType: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', extension: 'xlsx' },
  parquet: { mediaType: 'application/vnd.apache.parquet', extension: 'parquet' },
}
