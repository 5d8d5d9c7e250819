export * from './clusters';
export * from './hosts';
export * from './interfaces';
export * from './providers';
export * from './scaling-groups';
export * from './services';
export * from './tasks';
