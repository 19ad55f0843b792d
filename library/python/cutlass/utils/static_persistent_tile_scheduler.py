# The persistent tile schedulers of `cutlass.utils`. Each numbers the clusters' tiles, and says which a block takes
# next.
from dataclasses import dataclass as _dataclass
from cutlass.cutlass_dsl import Boolean as _Boolean, Int32 as _Int32, jit as _jit
import cutlass.cute as _dsl
import cutlass.cute.arch as _gpu


class HardwareInfo:
    """The usual GPU of the architecture. Every multiprocessor is taken to be able to join a cluster."""

    def __init__(self, device_id=0):
        self.device_id = device_id

    def get_l2_cache_size_in_bytes(self):
        return _unknowable('it depends on the GPU')

    def get_device_multiprocessor_count(self):
        import torch

        return torch.cuda.get_device_properties().multi_processor_count

    def get_max_active_clusters(self, cluster_size, stream=None):
        if not 1 <= cluster_size <= 32:
            raise ValueError(f'a cluster has from 1 to 32 blocks, and this has {cluster_size}')
        return self.get_device_multiprocessor_count() // cluster_size


class WorkTileInfo:
    def __init__(self, tile_idx, is_valid_tile):
        self._tile_idx, self._is_valid_tile = tile_idx, _Boolean(is_valid_tile)

    tile_idx = property(lambda self: self._tile_idx)
    is_valid_tile = property(lambda self: self._is_valid_tile)

    def __repr__(self):
        return f'WorkTileInfo(tile_idx={_dsl.pretty_str(self._tile_idx)}, is_valid_tile={self._is_valid_tile})'


class _Numbering:
    """Clusters go along M first, or along N, in bands that are swizzle_size wide. A fallback cluster is never launched."""

    def __init__(
        self,
        problem_shape_ntile_mnl,
        cluster_shape_mnk,
        swizzle_size=1,
        raster_along_m=True,
        *,
        fallback_cluster_shape_mnk=None,
    ):
        if cluster_shape_mnk[2] != 1:
            raise ValueError(f'a cluster has one block along K, and this is {cluster_shape_mnk}')
        if swizzle_size < 1:
            raise ValueError(f'swizzle_size must be at least 1, and is {swizzle_size}')
        self.problem_shape_ntile_mnl, self.cluster_shape_mn, self.swizzle_size, self.raster_along_m = (
            problem_shape_ntile_mnl,
            tuple(cluster_shape_mnk[:2]),
            swizzle_size,
            raster_along_m,
        )
        m, n, l = _dsl.ceil_div(problem_shape_ntile_mnl, self.cluster_shape_mn)
        self.problem_layout_ncluster_mnl = _dsl.make_layout((m, n, l))
        if swizzle_size > 1:
            length, bands = (
                (m, _dsl.ceil_div(n, swizzle_size)) if raster_along_m else (n, _dsl.ceil_div(m, swizzle_size))
            )
            band = swizzle_size * length
            modes = [
                _dsl.make_layout(length, stride=swizzle_size),
                _dsl.make_layout((swizzle_size, bands), stride=(1, band)),
            ]
            self.problem_layout_ncluster_mnl = _dsl.make_layout(
                (*(modes if raster_along_m else modes[::-1]), _dsl.make_layout(l, stride=band * bands))
            )

    def _count(self):
        return _dsl.size(self.problem_layout_ncluster_mnl)

    def _place_of(self, block):
        return (*[_Int32(index % extent) for index, extent in zip(block, self.cluster_shape_mn)], _Int32(0))

    def _tile(self, number, place):
        """The tile of the block at that place in the cluster of that number."""
        if self.swizzle_size > 1:
            m, n, l = self.problem_layout_ncluster_mnl.get_flat_coord(number)
        else:
            down, across = [_dsl.size(self.problem_layout_ncluster_mnl, mode=[i]) for i in (0, 1)]
            l, rest = divmod(number, down * across)
            m, n = divmod(rest, down)[::-1] if self.raster_along_m else divmod(rest, across)
        return (
            _Int32(m) * self.cluster_shape_mn[0] + place[0],
            _Int32(n) * self.cluster_shape_mn[1] + place[1],
            _Int32(l),
        )


class PersistentTileSchedulerParams(_Numbering):
    def get_grid_shape(self, max_active_clusters):
        return (*self.cluster_shape_mn, min(self._count(), max_active_clusters))


class StaticPersistentTileScheduler:
    """Cluster z of the grid takes the tiles z, z + the number of clusters, and so on."""

    def __init__(self, params, num_persistent_clusters, current_work_linear_idx, cta_id_in_cluster, num_tiles_executed):
        self.params, self.num_persistent_clusters, self.cta_id_in_cluster = (
            params,
            num_persistent_clusters,
            cta_id_in_cluster,
        )
        self._current_work_linear_idx, self._num_tiles_executed = current_work_linear_idx, num_tiles_executed

    @staticmethod
    def _start(params, block, grid):
        return (
            params,
            _dsl.size(grid) // _dsl.size(params.cluster_shape_mn),
            _Int32(block[2]),
            params._place_of(block),
            _Int32(0),
        )

    @classmethod
    def create(cls, params, block_idx, grid_dim, *more, **named):
        return cls(*cls._start(params, block_idx, grid_dim), *more, **named)

    @staticmethod
    def get_grid_shape(params, max_active_clusters):
        return params.get_grid_shape(max_active_clusters)

    num_tiles_executed = property(
        lambda self: self._num_tiles_executed, lambda self, value: setattr(self, '_num_tiles_executed', value)
    )

    def _get_current_work_for_linear_idx(self, number):
        return WorkTileInfo(self.params._tile(number, self.cta_id_in_cluster), number < self.params._count())

    def get_current_work(self):
        return self._get_current_work_for_linear_idx(self._current_work_linear_idx)

    def initial_work_tile_info(self):
        return self.get_current_work()

    def advance_to_next_work(self, *, advance_count=1):
        self._current_work_linear_idx += _Int32(advance_count) * _Int32(self.num_persistent_clusters)
        self._num_tiles_executed += 1


class StaticPersistentRuntimeTileScheduler(StaticPersistentTileScheduler):
    """Only the inner mode has a known extent. Every tile is valid, and the kernel decides where to stop."""

    def __init__(
        self,
        params,
        num_persistent_clusters,
        current_work_linear_idx,
        cta_id_in_cluster,
        num_tiles_executed,
        inner_mode=1,
    ):
        if inner_mode not in (0, 1):
            raise ValueError(f'inner_mode must be 0 or 1, and is {inner_mode}')
        super().__init__(
            params, num_persistent_clusters, current_work_linear_idx, cta_id_in_cluster, num_tiles_executed
        )
        self.inner_mode = inner_mode

    def _get_current_work_for_linear_idx(self, number):
        outer_first = divmod(number, _dsl.size(self.params.problem_layout_ncluster_mnl, mode=[self.inner_mode]))
        return WorkTileInfo((*(outer_first if self.inner_mode else outer_first[::-1]), _Int32(0)), True)


class ClcDynamicPersistentTileSchedulerParams(_Numbering):
    _is_plain = property(lambda self: self.swizzle_size == 1 and self.raster_along_m)

    def get_grid_shape(self):
        tiles = _dsl.round_up(self.problem_shape_ntile_mnl, (*self.cluster_shape_mn, 1))
        return (
            tiles if self._is_plain else (*self.cluster_shape_mn, _dsl.size(tiles) // _dsl.size(self.cluster_shape_mn))
        )


class ClcDynamicPersistentTileScheduler:
    """The grid has a block for each tile, and a cluster that is done asks to take over one that has not started."""

    def __init__(self, params, cta_id_in_cluster, num_tiles_executed, clc_response_ptr, block_idx, insert_fence=True):
        self.params, self.cta_id_in_cluster, self.num_tiles_executed, self._answer, self._block = (
            params,
            cta_id_in_cluster,
            num_tiles_executed,
            clc_response_ptr,
            block_idx,
        )

    @classmethod
    def create(cls, params, block_idx, grid_dim, clc_response_ptr, insert_fence=True):
        return cls(params, params._place_of(block_idx), _Int32(0), clc_response_ptr, block_idx)

    @staticmethod
    def get_grid_shape(params):
        return params.get_grid_shape()

    def _work(self, block, is_valid):
        return WorkTileInfo(
            tuple(block) if self.params._is_plain else self.params._tile(block[2], self.cta_id_in_cluster), is_valid
        )

    def initial_work_tile_info(self):
        return self._work(self._block, True)

    def get_current_work(self):
        return self.work_tile_info_from_clc_response(self._answer)

    def work_tile_info_from_clc_response(self, result_addr):
        *first, is_valid = _gpu.clc_response(result_addr)
        return self._work([a + b for a, b in zip(first, self.cta_id_in_cluster)], is_valid)

    def advance_to_next_work(self, mbarrier_addr):
        with _gpu.elect_one():
            _gpu.issue_clc_query(mbarrier_addr, self._answer)
        self.num_tiles_executed += 1


@_dataclass
class GroupSearchResult:
    group_idx: _Int32
    cta_tile_idx_m: _Int32
    cta_tile_idx_n: _Int32
    problem_shape_m: _Int32
    problem_shape_n: _Int32
    problem_shape_k: _Int32
    cta_tile_count_k: _Int32


@_dataclass
class GroupedGemmGroupSearchState:
    start_group_idx: _Int32
    tile_count_prev_group: _Int32
    tile_count_searched: _Int32
    found: _Boolean


def create_initial_search_state():
    return GroupedGemmGroupSearchState(_Int32(0), _Int32(0), _Int32(0), _Boolean(False))


class GroupedWorkTileInfo(WorkTileInfo):
    def __init__(self, tile_idx, is_valid_tile, group_search_result):
        super().__init__(tile_idx, is_valid_tile)
        self.group_search_result = group_search_result


class GroupedGemmTileSchedulerHelper:
    """The tiles of all groups are numbered one group after the other, M first."""

    def __init__(self, group_count, tile_sched_params, cluster_tile_shape_mnk, search_state):
        self.group_count, self.tile_sched_params, self.cluster_tile_shape_mnk, self.search_state = (
            group_count,
            tile_sched_params,
            cluster_tile_shape_mnk,
            search_state,
        )

    def _tiles(self, sizes):
        return [(size + tile - 1) // tile for size, tile in zip(sizes, self.cluster_tile_shape_mnk)]

    @_jit
    def _find(self, number, place, problems):
        group, before, after, found, sizes = (
            self.search_state.start_group_idx,
            self.search_state.tile_count_prev_group,
            _Int32(0),
            _Boolean(False),
            (_Int32(-1),) * 3,
        )
        while group < self.group_count and not found:
            own = tuple([_Int32(problems[group, i]) for i in (0, 1, 2)])
            down, across, _ = self._tiles(own)
            after = before + down * across
            if number < after:
                found, sizes = _Boolean(True), own
            else:
                group, before = group + 1, after
        self.search_state = GroupedGemmGroupSearchState(group, before, after, found)
        down, _, along = self._tiles(sizes)
        tile = [
            index * blocks + at
            for index, blocks, at in zip(
                divmod(number - before, max(down, 1))[::-1], self.tile_sched_params.cluster_shape_mn, place
            )
        ]
        return GroupSearchResult(group if found else _Int32(-1), *tile, *sizes, along)

    def delinearize_z(self, cta_tile_coord, problem_shape_mnkl):
        return self._find(cta_tile_coord[2], cta_tile_coord, problem_shape_mnkl)

    def search_cluster_tile_count_k(self, cta_tile_coord, problem_shape_mnkl):
        found = self.delinearize_z(cta_tile_coord, problem_shape_mnkl)
        return found.cta_tile_count_k, found.group_idx


class StaticPersistentGroupTileScheduler(StaticPersistentTileScheduler):
    @classmethod
    def create(
        cls,
        params,
        block_idx,
        grid_dim,
        cluster_tile_shape_mnk,
        initial_search_state,
        group_count,
        problem_shape_mnkl,
        use_cached_problem_shapes=False,
    ):
        made = cls(*cls._start(params, block_idx, grid_dim))
        made._groups, made.problem_shape_mnkl = (
            GroupedGemmTileSchedulerHelper(group_count, params, cluster_tile_shape_mnk, initial_search_state),
            problem_shape_mnkl,
        )
        return made

    search_state = property(lambda self: self._groups.search_state)

    def prefetch_problem_shapes(self):
        pass

    def get_current_work(self):
        return self.delinearize_z(super().get_current_work().tile_idx)

    def delinearize_z(self, cta_tile_coord):
        found = self._groups._find(self._current_work_linear_idx, cta_tile_coord, self.problem_shape_mnkl)
        return GroupedWorkTileInfo(cta_tile_coord, self.search_state.found, found)
