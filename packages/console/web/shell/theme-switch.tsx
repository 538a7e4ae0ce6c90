import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Segments } from '../ui/inputs.tsx';

const THEMES = { auto: 'Auto', light: 'Light', dark: 'Dark' };

export function ThemeSwitch(): VNode {
  const [theme, setTheme] = useState(localStorage.getItem('theme') ?? 'auto');
  useLayoutEffect(() => {
    localStorage.setItem('theme', theme);
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return <Segments label="Theme" options={THEMES} value={theme} onChange={setTheme} />;
}
