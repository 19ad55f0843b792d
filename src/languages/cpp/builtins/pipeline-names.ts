// The parser must know these names before their declarations are parsed. A test holds the patterns to the text.

const TYPE_TEMPLATES =
  /^(Pipeline(State|(Tma|Umma)?Ring|TmaStore|(Transaction|Tma|TmaUmma|Umma|UmmaConsumer)?Async)|OrderedSequenceBarrier|DP|tmem_ptr)$/;
const PLAIN_TYPES =
  /^((Cluster(Transaction)?|Named)Barrier|ReservedNamedBarriers|CacheHintSm(90|100)|Allocator[12]Sm|DP_b|MAX_CAPACITY_BITS|BarrierStatus|(Arrival|Producer|Consumer)Token|McastDirection|Pipeline(Role|(Tma)?Params))$/;
const FUNCTION_TEMPLATES = /^(warpgroup_(wait|reg_(de)?alloc)|tma_store_wait|make_producer_start_state)$/;
const FUNCTIONS =
  /^(cluster_(id_in_grid|grid_dims|arrive(_relaxed)?|wait|sync|shape)|block_(id|rank)_in_cluster|(initialize|wait|arrive)_barrier|set_barrier_transaction_bytes|(cpasync_barrier|umma)_arrive\w*|warpgroup_(arrive|commit_batch|fence_operand)|tma_store_(arrive|fence)|prefetch_tma_descriptor|fence_(barrier_init|view_\w+)|(launch|wait_on)_dependent_grids|pipeline_init_(wait|arrive_relaxed)|__pipeline_peers)$/;

export function isHopperName(name: string): boolean {
  return [TYPE_TEMPLATES, PLAIN_TYPES, FUNCTION_TEMPLATES, FUNCTIONS].some((pattern) => pattern.test(name));
}

export const hopperSyntax = {
  // In a fragment, `tmem_ptr` is far more often a variable.
  isType: (name: string): boolean => name !== 'tmem_ptr' && (TYPE_TEMPLATES.test(name) || PLAIN_TYPES.test(name)),
  isTemplate: (name: string): boolean => TYPE_TEMPLATES.test(name) || FUNCTION_TEMPLATES.test(name),
};
