'use client';
import { useEffect } from 'react';
import { mountPilothouse, type PilothouseOptions } from './index.js';

/** Shows the feedback toolbar for as long as it is mounted. It renders nothing of its own. */
export function Pilothouse({ endpoint, features: { mcp, stability } = {} }: PilothouseOptions): null {
  useEffect(() => mountPilothouse({ endpoint, features: { mcp, stability } }).unmount, [endpoint, mcp, stability]);
  return null;
}
