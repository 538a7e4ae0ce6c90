declare module 'fs-native-extensions' {
  /** Takes an exclusive lock on the open file, which lasts until it is closed. False if another holds it. */
  export function tryLock(descriptor: number): boolean;
}
