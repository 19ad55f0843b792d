import { Cause } from '../tensor/cause.ts';

/** A time differs from run to run, so like an address it is no part of a program's exact output. */
export const ELAPSED_TIME = new Cause('time', 'it is a time, which only a GPU can measure');
