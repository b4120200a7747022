import '@fontsource-variable/inter/wght.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import './styles/base.css'
import './styles/layout.css'
import './styles/controls.css'
import './styles/data.css'
import './styles/charts.css'
import './styles/print.css'
// After the shared styles, so that a screen's own come later and win.
import { followOtherTabs } from './service/forget-key.ts'
import { queries } from './service/queries.ts'
import { App } from './shell/app.tsx'
import { keepPlaces } from './shell/scroll.ts'

followOtherTabs()
keepPlaces()
createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
)
