import { addLanes } from '../../algebra/lanes.ts';
import { inBlockOfRank, runningBlock } from '../../machine/block.ts';
import { isScheduled } from '../../machine/strand.ts';
import { AsyncOperation } from '../../machine/threads/async-operation.ts';
import { Unknown, boolValue } from '../../machine/value.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { type InstructionSet, operandsOf } from './action.ts';
import { itemsOf } from './syntax.ts';

// Blackwell lets a block cancel one that has not started, and take over its work. That may always fail, and here it does, so
// every block does its own work.

const RESPONSE_BYTES = 16;

export const LAUNCH_CONTROL: InstructionSet = {
  'clusterlaunchcontrol.try_cancel': (instruction) => {
    const [response, barrier] = operandsOf(instruction, 2);
    return (r) => {
      const { m } = r;
      if (!isScheduled(m)) return;
      const { cluster } = runningBlock(m);
      const isOwn = (rank: number): boolean => cluster.blocks[rank] === m.block;
      for (const rank of cluster.blocks.keys()) {
        if (!isOwn(rank) && !instruction.opcode.includes('.multicast')) continue;
        const pointer = inBlockOfRank(m, r.pointer(response), rank);
        const { buffer, at } = pointer;
        const answer = new AsyncOperation(m, 'try_cancel', (threads) => {
          for (let word = 0; word < RESPONSE_BYTES / 4; word++)
            buffer.write(new Scalar(UINT, 0), UINT.bits, addLanes(at, word * UINT.bits), threads);
        });
        answer.touches({ pointer, at, bits: 8 * RESPONSE_BYTES, writes: true });
        answer.completeOn(inBlockOfRank(m, r.pointer(barrier), rank), RESPONSE_BYTES);
      }
    };
  },
  'clusterlaunchcontrol.query_cancel': (instruction) => {
    const [result] = operandsOf(instruction, 2);
    const answer = instruction.parts.includes('is_canceled')
      ? boolValue(false)
      : new Unknown('no block was cancelled', UINT);
    return (r) => itemsOf(result).forEach((item) => r.set(item, answer));
  },
};
