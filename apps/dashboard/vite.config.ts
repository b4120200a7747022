import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

const SERVICE = 'http://127.0.0.1:3000'
const API_PATHS =
  '^/(jobs|schedules|hosts|series|snapshots|robots|extract|preflight|channels|report|scrape|access|healthz|docs|openapi\\.json)'

export default defineConfig({
  plugins: [react()],
  // The usual build of the parser needs Node's Buffer.
  resolve: { alias: { 'csv-parse/sync': 'csv-parse/browser/esm/sync' } },
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    // The Content-Security-Policy allows no font in a data: URL.
    assetsInlineLimit: 0,
    // It is loaded once from the service itself, and then cached for a year.
    chunkSizeWarningLimit: 1200,
    license: { fileName: 'licences.txt' },
  },
  server: {
    proxy: {
      // Source folders share their names with API paths.
      [API_PATHS]: {
        target: SERVICE,
        bypass: ({ url = '' }) => (/^[^?]*\.tsx?(\?|$)/.test(url) ? url : undefined),
      },
    },
  },
})
