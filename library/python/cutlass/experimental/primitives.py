from enum import Enum as _Enum
from cutlass.cute.arch import _orders


class GridDepAction(_Enum):
    WAIT, LAUNCH_DEPENDENTS = 'wait', 'launch_dependents'


griddepcontrol = fence_sync_restrict = _orders
