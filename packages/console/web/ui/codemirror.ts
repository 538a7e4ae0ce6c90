import { autocompletion, closeBrackets, completeFromList } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { sql } from '@codemirror/lang-sql';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { searchKeymap } from '@codemirror/search';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';

export interface EditorOptions {
  label: string;
  language: 'json' | 'partiql';
  value: string;
  /** Without it, the text is only shown. */
  onChange?: ((text: string) => void) | undefined;
  completions?: readonly string[] | undefined;
}

const PARTIQL_WORDS =
  'SELECT FROM WHERE INSERT INTO VALUE UPDATE SET REMOVE DELETE RETURNING BETWEEN MISSING begins_with contains';

function submit({ dom }: EditorView): boolean {
  dom.closest('form')?.requestSubmit();
  return true;
}

export function createEditor(parent: HTMLElement, options: EditorOptions): EditorView {
  const { label, language, value, onChange, completions = [] } = options;
  const suggest = completeFromList([...PARTIQL_WORDS.split(' '), ...completions]);
  return new EditorView({
    parent,
    doc: value,
    extensions: [
      language === 'json' ? [json(), closeBrackets()] : [sql(), autocompletion({ override: [suggest], icons: false })],
      [lineNumbers(), history(), bracketMatching(), indentOnInput(), syntaxHighlighting(classHighlighter)],
      keymap.of([{ key: 'Mod-Enter', run: submit }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorState.readOnly.of(!onChange),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange?.(state.doc.toString())),
    ],
  });
}
