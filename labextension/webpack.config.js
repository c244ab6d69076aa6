// By default a module's id hashes the checkout's path, so that two checkouts would build different files.
module.exports = { optimization: { moduleIds: "named" } };
