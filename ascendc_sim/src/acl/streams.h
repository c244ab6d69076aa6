// Streams. Work is done at once, but counts as pending until the host has waited for it, so that a missing
// synchronise is found although the values are right.
#pragma once

#include "acl/calls.h"
#include "machine/launch.h"

namespace ascendc_sim {

struct Stream;

// Null, after a finding, if the handle is no live stream or the thread has no device.
Stream* find_stream(const AclCall& call, aclrtStream handle);

// Starts a new piece of work. The uses that follow belong to it.
void submit(Stream& stream, double microseconds, aclError device_error = ACL_SUCCESS);

// Records that the stream's latest work uses this memory, and reports other work that may still be using it.
void use_on_stream(const AclCall& call, Stream& stream, Range addresses, bool writes);

// Reports work that may still be using memory that the host is about to read, write or free.
void use_on_host(Name call, Site site, Range addresses, bool writes);
void free_on_host(const AclCall& call, Range addresses);

void drain_all_streams();

}  // namespace ascendc_sim
