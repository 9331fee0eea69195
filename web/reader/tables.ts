// Shared with the world of queries, which names a table by its place in this list.

export const allTables = (): Element[] => Array.from(document.querySelectorAll('table, [role=table], [role=grid], [role=treegrid]'));
