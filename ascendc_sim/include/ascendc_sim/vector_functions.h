// The words of the language for vector functions.
#pragma once
