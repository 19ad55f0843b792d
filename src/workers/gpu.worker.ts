import { expose } from 'comlink';
import { createGpuEngine } from './gpu.ts';

expose(createGpuEngine(navigator.gpu));
