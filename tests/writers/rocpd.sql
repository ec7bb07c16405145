-- One process: a range, a launch, its kernel with a counter in two instances, and a copy.
CREATE TABLE rocpd_string_a (id INTEGER PRIMARY KEY, string);
INSERT INTO rocpd_string_a VALUES (1, 'HIP_RUNTIME_API'), (2, 'hipLaunchKernel'),
    (3, 'MARKER_CORE_RANGE_API'), (4, 'roctxThreadRangeA'), (5, 'MEMORY_COPY_DEVICE_TO_HOST');
CREATE TABLE rocpd_info_process_a (id, pid, command, environment);
INSERT INTO rocpd_info_process_a VALUES (28, 28, './app --token=hunter2-secret',
    '{"API_TOKEN":"hunter2-secret"}');
CREATE TABLE rocpd_info_agent_a (id, type, type_index, name, product_name, extdata);
INSERT INTO rocpd_info_agent_a VALUES (0, 'CPU', 0, 'cpu', 'cpu', '{}'),
    (2, 'GPU', 1, 'gfx942', 'MI300X', '{"cu_count":304}');
CREATE TABLE rocpd_info_kernel_symbol_a (id, display_name);
INSERT INTO rocpd_info_kernel_symbol_a VALUES (1, 'scale(float*)');
CREATE TABLE rocpd_event_a (id INTEGER PRIMARY KEY, category_id, stack_id, extdata);
INSERT INTO rocpd_event_a VALUES (1, 3, 1, '{"message":"forward"}'), (2, 1, 2, '{}'),
    (3, NULL, 2, '{}'), (4, NULL, 3, '{}');
CREATE TABLE rocpd_region_a (pid, tid, start, end, name_id, event_id);
INSERT INTO rocpd_region_a VALUES (28, 28, 100, 500, 4, 1), (28, 28, 110, 130, 2, 2);
CREATE TABLE rocpd_kernel_dispatch_a (pid, agent_id, kernel_id, queue_id, start, end,
    workgroup_size_x, grid_size_x, event_id);
INSERT INTO rocpd_kernel_dispatch_a VALUES (28, 2, 1, 16, 200, 300, 256, 1024, 3);
CREATE VIEW rocpd_kernel_dispatch AS SELECT * FROM rocpd_kernel_dispatch_a;
CREATE TABLE rocpd_memory_copy_a (pid, start, end, name_id, src_agent_id, dst_agent_id, size,
    queue_id, event_id);
INSERT INTO rocpd_memory_copy_a VALUES (28, 310, 390, 5, 2, 0, 64, 0, 4);
CREATE TABLE rocpd_info_pmc_a (id, name, units);
INSERT INTO rocpd_info_pmc_a VALUES (1, 'SQ_WAVES', '');
CREATE TABLE rocpd_pmc_event_a (event_id, pmc_id, value);
INSERT INTO rocpd_pmc_event_a VALUES (3, 1, 10.0), (3, 1, 6.0);
