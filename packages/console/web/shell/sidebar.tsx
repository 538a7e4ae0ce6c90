import {
  Archive,
  Calculator,
  Database,
  Layers,
  Lock,
  type LucideIcon,
  Route,
  SquareTerminal,
  Table2,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { Link, useLocation } from 'wouter-preact';
import { tablePath } from '../lib/paths.ts';
import { useOverview, useTableNames } from '../lib/queries.ts';
import { READ_ONLY_HINT } from '../ui/form.tsx';
import { ThemeSwitch } from './theme-switch.tsx';

interface EntryProps {
  href: string;
  label: string;
  icon: LucideIcon;
  /** The start of the paths that belong to it, if there are more than its own. */
  under?: string;
}

function Entry({ href, label, icon: Icon, under }: EntryProps): VNode {
  const [path] = useLocation();
  const isCurrent = path === href || (under !== undefined && path.startsWith(under));
  return (
    <Link href={href} aria-current={isCurrent ? 'page' : undefined}>
      <Icon />
      <span>{label}</span>
    </Link>
  );
}

export function Sidebar(): VNode {
  const { model, target, readOnly } = useOverview();
  const tables = useTableNames().data ?? [];
  return (
    <aside class="sidebar">
      <Link href="/" class="brand">
        <img src="/assets/icon.svg" alt="" width="26" height="26" />
        Keyweave
      </Link>
      <nav aria-label="Main">
        {model.length > 0 && <Entry href="/model" label="Model" icon={Layers} />}
        {model.length > 0 && <Entry href="/patterns" under="/patterns/" label="Access patterns" icon={Route} />}
        <Entry href="/tables" under="/new-table" label="Tables" icon={Database} />
        <Entry href="/partiql" label="PartiQL" icon={SquareTerminal} />
        <Entry href="/backups" label="Backups" icon={Archive} />
        <Entry href="/calculator" label="Calculator" icon={Calculator} />
      </nav>
      <nav aria-label="Your tables" class="table-links">
        {tables.length > 0 && <p>Your tables</p>}
        {tables.map((name) => (
          <Entry key={name} href={tablePath(name)} under={tablePath(name, '')} label={name} icon={Table2} />
        ))}
      </nav>
      <footer>
        {readOnly && (
          <span class="badge busy" title={READ_ONLY_HINT}>
            <Lock /> Read-only
          </span>
        )}
        <p>Connected to {target}</p>
        <ThemeSwitch />
      </footer>
    </aside>
  );
}
