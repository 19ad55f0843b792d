export interface SvgOptions {
  /** `print` is in greys. The default is `light`. */
  readonly theme?: 'light' | 'dark' | 'print';
  /** One of the value's pictures, as after `cutescope render --tab`. */
  readonly tab?: string;
  /** An index for each mode after the first two. */
  readonly page?: readonly number[];
  /** The thread whose cells are inverted. */
  readonly thread?: number;
}
