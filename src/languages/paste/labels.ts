/** Whether the numbers count up from 0 or 1, as the labels of a saved table do. */
export const countsUp = (labels: readonly number[]): boolean =>
  (labels[0] === 0 || labels[0] === 1) && labels.every((label, i) => label === labels[0] + i);
