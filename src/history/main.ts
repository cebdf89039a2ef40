import { serve } from '../reader/serve.ts'
import { jobs } from './store.ts'

serve(jobs)
