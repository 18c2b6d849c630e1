find_package(Threads REQUIRED)
glc_add_test(ranks SOURCES ranks.c LIBRARIES glc_test_support Threads::Threads EACH cpu mixed)
glc_add_test(soft_ranks SOURCES soft.c LIBRARIES glc_test_support Threads::Threads)
