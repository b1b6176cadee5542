// The files that this process has read, so that no output replaces one. They are known by device and inode, whatever
// the name or link by which they were reached. The list belongs to the process, as the files do.
#pragma once

#include <sys/stat.h>

#include <string>

namespace cairn {

/// Until then nothing is kept, as suits a library.
void start_protecting_files_read();

/// `Source::read` and `read_bytes` do this themselves. It is also for the files that another program has read for us.
void note_as_read(const std::string& path);
void note_as_read(const struct stat& file);

/// `write_file` refuses such a file.
bool was_read(const std::string& path);

}  // namespace cairn
