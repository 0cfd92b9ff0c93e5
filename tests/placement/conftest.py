from tests.farm import farm as farm
