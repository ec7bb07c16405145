-- main > a loop > solve > fscanf > _IO_vfscanf. Rowids count from 1, and times 100 ps.
CREATE TABLE dd_function (name, type);
INSERT INTO dd_function VALUES ('main', 0), ('[Loop at line 3 in main]', 0), ('solve', 0),
    ('fscanf', 1), ('_IO_vfscanf', 1);
CREATE TABLE dd_function_instance (function, type);
INSERT INTO dd_function_instance VALUES (1, 0), (2, 2), (3, 1), (4, 0), (5, 0);
CREATE TABLE dd_function_range (func_inst);
INSERT INTO dd_function_range VALUES (1), (2), (3), (4), (5);
CREATE TABLE dd_code_location (func_range, mod_seg);
INSERT INTO dd_code_location VALUES (1, -1), (2, -1), (3, -1), (4, -1), (5, -1);
CREATE TABLE dd_callsite (parent, code_loc);
INSERT INTO dd_callsite VALUES (-1, 1), (1, 2), (2, 3), (3, 4), (4, 5);
CREATE TABLE dd_sample (ip, callsite);
INSERT INTO dd_sample VALUES (0, -1), (16, 2), (32, 3), (48, 5);
CREATE TABLE dd_thread (thread_id, process, name);
INSERT INTO dd_thread VALUES (7, 1, 'app (TID: 7)');
CREATE TABLE dd_band (dd_thread);
INSERT INTO dd_band VALUES (1);
CREATE TABLE cpu_data (end_tsc, duration, count, attr, __bucket_idx);
INSERT INTO cpu_data VALUES (9000, 9000, 1, 1, 1), (10000, 1000, 1, 2, 1), (12000, 2000, 1, 3, 1),
    (16000, 4000, 1, 4, 1);
