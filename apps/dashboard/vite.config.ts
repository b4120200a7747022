import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

const SERVICE = 'http://127.0.0.1:3000'
const API_PATHS = '^/(jobs|schedules|hosts|series|snapshots|robots|extract|preflight|healthz|openapi\\.json)'

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    // The Content-Security-Policy allows no font in a data: URL.
    assetsInlineLimit: 0,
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
