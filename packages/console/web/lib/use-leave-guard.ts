import { useLayoutEffect, useRef } from 'preact/hooks';

/** Asks before a link, Back or a reload drops what was typed. A page that has finished replaces its address unasked. */
export function useLeaveGuard(hasChanges: () => boolean): void {
  const latest = useRef(hasChanges);
  latest.current = hasChanges;
  useLayoutEffect(() => {
    const mounted = new AbortController();
    const onNavigate = (event: NavigateEvent): void => {
      const leaves = event.cancelable && event.destination.sameDocument && event.navigationType !== 'replace';
      if (leaves && latest.current() && !confirm('Leave without saving your changes?')) event.preventDefault();
    };
    window.navigation?.addEventListener('navigate', onNavigate, { signal: mounted.signal });
    addEventListener('beforeunload', (event) => latest.current() && event.preventDefault(), { signal: mounted.signal });
    return () => mounted.abort();
  }, []);
}
