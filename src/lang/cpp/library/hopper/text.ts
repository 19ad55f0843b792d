import { BARRIER_TEXT } from './barrier-text.ts';
import { PIPELINE_TEXT } from './pipeline-text.ts';

export const HOPPER_TEXT = BARRIER_TEXT + PIPELINE_TEXT;
