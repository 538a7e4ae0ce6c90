import { Check } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

const SHOWN_MS = 3500;
let show: (toast: { text: string }) => void = () => undefined;

export function toast(text: string): void {
  show({ text });
}

export function Toasts(): VNode {
  const [current, setCurrent] = useState<{ text: string }>();
  show = setCurrent;
  useEffect(() => {
    const timer = setTimeout(() => setCurrent(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div class="toasts" role="status">
      {current && (
        <p>
          <Check />
          {current.text}
        </p>
      )}
    </div>
  );
}
