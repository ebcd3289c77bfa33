//===- Output.cpp - Writing all files or none -----------------------------===//
//
// A regular file is written to a draft beside it, which takes its name once all
// else has gone well. Where a new file would not be the old one to its users,
// the old one is overwritten, and gets its contents back after a failure.
//
//===----------------------------------------------------------------------===//

#include "gpuidx/Support/Output.h"
#include "SignalsHeld.h"
#include "gpuidx/Support/ScratchFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <climits>
#include <list>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/acl.h>
#else
#include <sys/xattr.h>
#endif

using namespace llvm;
using namespace gpuidx;
namespace fs = sys::fs;

namespace {

/// What the name of an output leads to.
struct Destination {
  /// After symbolic links, the last of which may dangle.
  SmallString<128> Path;
  fs::file_status Status;
  /// Whether it is to be added to: a device, a pipe, or some process's open
  /// file.
  bool IsStream = false;
  /// Not negative if this process has it open.
  int Descriptor = -1;

  StringRef folder() const {
    StringRef Folder = sys::path::parent_path(Path);
    return Folder.empty() ? "." : Folder;
  }
  std::error_code find(StringRef Name);
  bool isSameFile(const Destination &Other) const;
};

struct Job : Destination {
  OutputFile File;
  ScratchFile Draft;
  /// What the file held, once it has been overwritten.
  std::unique_ptr<MemoryBuffer> Earlier;

  std::error_code writeDraft();
  std::error_code addToStream() const;
  std::error_code overwrite(StringRef Contents) const;
  std::error_code commit();
};

} // namespace

std::error_code Destination::find(StringRef Name) {
  if (Name == "-") {
    IsStream = true;
    Descriptor = STDOUT_FILENO;
    return fs::status(Descriptor, Status);
  }
  // This also refuses a loop of links.
  std::error_code Problem = fs::status(Name, Status);
  if (Problem && Problem != std::errc::no_such_file_or_directory)
    return Problem;
  if (fs::is_directory(Status))
    return make_error_code(std::errc::is_a_directory);
  IsStream = fs::is_other(Status);

  for (Path = Name;;) {
    // /dev/stdout and its like lead here. To open such a link is to open the
    // file anew, at its start.
    SmallString<128> Folder;
    if (!fs::real_path(folder(), Folder) && Folder.starts_with("/proc/") &&
        Folder.ends_with("/fd")) {
      IsStream = true;
      if (fs::equivalent(Folder, "/proc/self/fd") ||
          fs::equivalent(Folder, "/proc/thread-self/fd"))
        to_integer(sys::path::filename(Path), Descriptor, 10);
      return Problem;
    }
    char Link[PATH_MAX];
    ssize_t Size = readlink(Path.c_str(), Link, sizeof(Link));
    if (Size <= 0)
      return fs::access(Problem ? folder() : Name, fs::AccessMode::Write);
    StringRef Target(Link, Size);
    Path = Link[0] == '/' ? Target.str() : (folder() + "/" + Target).str();
  }
}

bool Destination::isSameFile(const Destination &Other) const {
  if (fs::exists(Status) || fs::exists(Other.Status))
    return Status.getUniqueID() == Other.Status.getUniqueID();
  return sys::path::filename(Path) == sys::path::filename(Other.Path) &&
         fs::equivalent(folder(), Other.folder());
}

static std::error_code writeTo(int Descriptor, StringRef Contents) {
  raw_fd_ostream Stream(Descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  Stream << Contents;
  std::error_code Problem = Stream.error();
  Stream.clear_error();
  return Problem;
}

/// Some file systems report a failed write only now.
static std::error_code closeAfter(std::error_code Problem, int Descriptor) {
  std::error_code Closing = fs::closeFile(Descriptor);
  return Problem ? Problem : Closing;
}

static bool hasACL(const char *Path) {
#ifdef __APPLE__
  acl_t List = acl_get_file(Path, ACL_TYPE_EXTENDED);
  if (List)
    acl_free(List);
  return List != nullptr;
#else
  return getxattr(Path, "system.posix_acl_access", nullptr, 0) > 0;
#endif
}

/// Leaves no draft if the file is to be overwritten.
std::error_code Job::writeDraft() {
  bool IsNew = !fs::exists(Status);
  if (!IsNew && (Status.getLinkCount() > 1 || hasACL(Path.c_str())))
    return {};
  ErrorOr<int> Open = Draft.createIn(folder(), IsNew ? 0666 : 0600);
  if (!Open)
    return IsNew ? Open.getError() : std::error_code();
  if (IsNew ||
      (!fs::changeFileOwnership(*Open, Status.getUser(), Status.getGroup()) &&
       !fs::setPermissions(*Open, Status.permissions())))
    return closeAfter(writeTo(*Open, File.Contents), *Open);
  Draft.remove();
  return fs::closeFile(*Open);
}

std::error_code Job::addToStream() const {
  if (Descriptor == STDOUT_FILENO)
    outs().flush();
  if (Descriptor >= 0)
    return writeTo(Descriptor, File.Contents);
  int Open;
  if (auto Problem =
          fs::openFileForWrite(Path, Open, fs::CD_OpenExisting, fs::OF_Append))
    return Problem;
  return closeAfter(writeTo(Open, File.Contents), Open);
}

/// Gives up no room before the end, so that the earlier contents still fit.
std::error_code Job::overwrite(StringRef Contents) const {
  int Open;
  if (auto Problem = fs::openFileForWrite(Path, Open, fs::CD_OpenExisting))
    return Problem;
  std::error_code Problem = writeTo(Open, Contents);
  return closeAfter(Problem ? Problem : fs::resize_file(Open, Contents.size()),
                    Open);
}

std::error_code Job::commit() {
  if (!Draft.Path.empty()) {
    // A file that is mounted by itself, as in a container, cannot be replaced.
    std::error_code Problem = fs::rename(Draft.Path, Path);
    if (Problem != std::errc::device_or_resource_busy)
      return Problem;
  }
  auto Old = MemoryBuffer::getFileAsStream(Path);
  if (!Old)
    return Old.getError();
  Earlier = std::move(*Old);
  return overwrite(File.Contents);
}

static Error cannotWrite(StringRef Path, const Twine &Reason) {
  if (Path == "-")
    return createStringError("cannot write the standard output: " + Reason);
  return createStringError("cannot write '" + Path + "': " + Reason);
}

static Error commitAll(std::list<Job> &Jobs) {
  SignalsHeld Held;
  // Overwriting is the step that can still fail, and that can be undone.
  Jobs.sort([](const Job &A, const Job &B) {
    return A.Draft.Path.empty() > B.Draft.Path.empty();
  });
  for (Job &J : Jobs) {
    std::error_code Problem = J.IsStream ? std::error_code() : J.commit();
    if (!Problem)
      continue;
    for (const Job &Done : Jobs)
      if (Done.Earlier)
        std::ignore = Done.overwrite(Done.Earlier->getBuffer());
    return cannotWrite(J.File.Path, Problem.message());
  }
  return Error::success();
}

Error gpuidx::writeFiles(ArrayRef<OutputFile> Files) {
  std::list<Job> Jobs;
  for (const OutputFile &File : Files) {
    Job &J = Jobs.emplace_back();
    J.File = File;
    if (std::error_code Problem = J.find(File.Path))
      return cannotWrite(File.Path, Problem.message());
    for (const Job &Other : drop_end(Jobs))
      if (!(J.IsStream && Other.IsStream) && J.isSameFile(Other))
        return cannotWrite(J.IsStream ? Other.File.Path : File.Path,
                           "it is named for two outputs");
  }
  // What a stream has been given cannot be taken back, so drafts go first.
  for (bool Streams : {false, true})
    for (Job &J : Jobs)
      if (J.IsStream == Streams)
        if (auto Problem = Streams ? J.addToStream() : J.writeDraft())
          return cannotWrite(J.File.Path, Problem.message());
  return commitAll(Jobs);
}

Error gpuidx::checkOutput(StringRef Path, StringRef Kind,
                          function_ref<bool(StringRef)> IsOfKind) {
  Destination To;
  if (std::error_code Problem = To.find(Path))
    return cannotWrite(Path, Problem.message());
  if (To.IsStream || To.Status.getSize() == 0)
    return Error::success();
  auto Old = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                   /*RequiresNullTerminator=*/false);
  if (Old && IsOfKind((*Old)->getBuffer()))
    return Error::success();
  return cannotWrite(Path, "it holds something other than " + Kind +
                               "; name another file, or remove this one");
}

bool gpuidx::changesFile(StringRef Output, StringRef Input) {
  Destination To;
  fs::file_status From;
  return !To.find(Output) && fs::is_regular_file(To.Status) &&
         !(Input == "-" ? fs::status(STDIN_FILENO, From)
                        : fs::status(Input, From)) &&
         fs::equivalent(To.Status, From);
}

bool gpuidx::isStandardOutput(StringRef Path) {
  Destination To;
  return !To.find(Path) && To.Descriptor == STDOUT_FILENO;
}
