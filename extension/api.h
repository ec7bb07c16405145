/* Included before every file of the extension, so that its calls go to the SQLite that loaded it.
 */
#pragma once

#include <sqlite3ext.h>

SQLITE_EXTENSION_INIT3
