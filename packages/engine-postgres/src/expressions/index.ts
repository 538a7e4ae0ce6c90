export { applyUpdate } from './apply-update.ts';
export { conditionPaths } from './condition-parts.ts';
export { matches } from './matches.ts';
export { type ExpressionMember, parseExpressions } from './parse-expressions.ts';
export { project } from './project.ts';
export type * from './tree.ts';
