import { serve } from '../reader/serve.ts'
import { jobs } from './jobs.ts'

serve(jobs)
