/* Lists the files below a folder, for searches by name. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

typedef VEC(const char *) path_list;

/* Appends their paths, sorted and kept in `arena`. Hidden entries are left out, links to folders
 * are not followed, and a huge tree is listed only in part, the levels nearest its root first. */
void folder_list_files(const char *folder, struct arena *arena, path_list *files);
