#include "cc/driver/file_system.hpp"

#include "support/diagnostic.hpp"

namespace cairn::cc {

namespace {

class ObservedFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  explicit ObservedFileSystem(FilesRead& read) : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()), read_(&read) {}

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM's name
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& name) override {
    auto file = ProxyFileSystem::openFileForRead(name);
    llvm::SmallString<128> path(name.str());
    if (file && !makeAbsolute(path)) read_->push_back(path.str().str());
    return file;
  }

 private:
  FilesRead* read_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system_of(const Unit& unit, FilesRead& read) {
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files(new ObservedFileSystem(read));
  if (!unit.directory.empty() && files->setCurrentWorkingDirectory(unit.directory)) {
    throw InputError(kIoError,
                     "it is compiled in the directory '" + unit.directory + "', which is gone; write the database anew",
                     unit.file);
  }
  return files;
}

}  // namespace cairn::cc
